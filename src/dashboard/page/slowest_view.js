import { get, oneAtATime } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { counted, duration } from "./format.js";
import { onChange } from "./live.js";
import { onMove, place } from "./place.js";
import { assetLink, emptyState } from "./widgets.js";

const refreshSlowest = oneAtATime(async () => {
  if (place.view !== "slowest") return;
  const slowest = await get("slowest");
  const { count, seconds, jobs } = slowest;
  draw(byId("slowest"), slowest, () => {
    if (count === 0) return emptyState("waiting", "No job has run here yet", "What a cache supplies is not timed.");
    return [
      el("p.lead.quiet", {}, `How long each file took when it last cooked. In all, ${counted(count, "file")} took ${duration(seconds)}.`),
      jobs.map((job) => assetLink(job,
        el("span.meter", { "data-kind": job.kind, style: { "--share": job.seconds / jobs[0].seconds } }),
        el("span.figure", {}, duration(job.seconds)))),
    ];
  });
});

export function startSlowest() {
  onMove(refreshSlowest);
  onChange(refreshSlowest);
}
