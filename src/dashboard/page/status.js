// The one line that says how things stand, in the sidebar and in the browser's tab.

import { byId, draw, setText, visible } from "./dom.js";
import { counted, duration, fileOf, number, size } from "./format.js";
import { icon } from "./icons.js";
import { live } from "./live.js";

function batchLine({ done, total, seconds }) {
  const left = done > 0 && seconds > 2 ? `, about ${duration(Math.ceil((seconds * (total - done)) / done)).replace(".0", "")} left` : "";
  return `${number(done)} of ${counted(total, "file")}${left}`;
}

function standing(errors) {
  if (live.isAway) {
    return { mark: "stopped", title: "galley has stopped", line: "Saves are not being cooked. This page reconnects by itself when galley is started again." };
  }
  if (live.session === null) return { mark: "busy", title: "Starting", line: "Looking through the project" };
  if (live.batch) return { mark: "busy", title: "Cooking", line: batchLine(live.batch) };
  const line = live.backlog > 0 ? `Listing ${counted(live.backlog, "more file")}` : `${counted(live.assets, "asset")} · ${size(live.size)}`;
  if (errors > 0) return { mark: "failed", title: `${counted(errors, "file")} ${errors === 1 ? "needs" : "need"} attention`, line };
  return { mark: "sound", title: "Up to date", line };
}

export function drawStatus(errors) {
  const { mark, title, line } = standing(errors);
  const batch = mark === "busy" && live.session !== null ? live.batch : null;
  document.body.dataset.standing = mark;
  draw(byId("status-mark"), mark, () => icon(mark));
  setText(byId("status-title"), title);
  setText(byId("status-line"), line);
  setText(byId("status-job"), batch?.job ? `${fileOf(batch.job.path)} · ${Math.round(batch.job.fraction * 100)}%` : "");
  Object.assign(byId("status-bar"), { hidden: !batch, max: batch?.total ?? 1, value: batch?.done ?? 0 });

  const project = fileOf(live.project ?? "") || "galley";
  setText(byId("project"), project);
  byId("project").title = visible(live.project ?? "");
  setText(byId("target"), live.platform ? `${live.platform} · ${live.quality}` : "");
  document.title = visible(`${live.isAway ? "Stopped · " : errors > 0 ? `(${errors}) ` : ""}${project} · galley`);
  const favicon = errors > 0 ? "/icon_failed.svg" : "/icon.svg";
  if (!live.isAway && byId("favicon").getAttribute("href") !== favicon) byId("favicon").href = favicon;
}
