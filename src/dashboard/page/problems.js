// Failures, then warnings, each with its message.

import { get, oneAtATime } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { counted, moment, number } from "./format.js";
import { icon } from "./icons.js";
import { live, onChange, onPoll } from "./live.js";
import { show } from "./place.js";
import { drawStatus } from "./status.js";
import { diagnosticText, pathText, reimportButton } from "./widgets.js";

const MOST_MESSAGES = 3;

let listed = { failed: { count: 0, sources: [] }, warned: { count: 0, sources: [] } };
const dismissed = new Set();

function sourceCard({ source, has_cooked: hasCooked, diagnostics }, severity) {
  const own = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
  return el("article.card", { "data-severity": severity },
    el("button.path", { onclick: () => show({ source }), "data-key": `problem ${source}` }, pathText(source)),
    own.slice(0, MOST_MESSAGES).map((diagnostic) => diagnosticText(diagnostic, source)),
    own.length > MOST_MESSAGES && el("p.quiet", {}, `and ${number(own.length - MOST_MESSAGES)} more`),
    severity === "error" && el("footer", {},
      el("span.quiet", {}, hasCooked ? "The game has its last good version" : "Not in the game yet"),
      reimportButton(source)));
}

function projectCard(problem) {
  const dismiss = () => {
    dismissed.add(problem.when);
    drawProblems();
  };
  return el("article.card", { "data-severity": problem.severity },
    problem.path && el("div.path", {}, pathText(problem.path)),
    diagnosticText(problem, problem.path),
    problem.when && el("footer", {},
      el("span.quiet", {}, moment(new Date(problem.when * 1000))),
      el("button.action", { onclick: dismiss, "data-key": `notice ${problem.when}` }, "Dismiss")));
}

function cards({ count, sources }, others, severity) {
  return [
    others.map(projectCard),
    sources.map((source) => sourceCard(source, severity)),
    count > sources.length && el("p.quiet", {}, `and ${counted(count - sources.length, "more file")}. Search for one to see its message.`),
  ];
}

function drawProblems() {
  const others = [...(live.project_problems ?? []), ...(live.notices ?? []).filter((notice) => !dismissed.has(notice.when))];
  const errors = others.filter((problem) => problem.severity === "error");
  const warnings = others.filter((problem) => problem.severity === "warning");
  const warned = listed.warned.count + warnings.length;
  drawStatus(listed.failed.count + errors.length);
  draw(byId("problems"), [listed, others], () => [
    cards(listed.failed, errors, "error"),
    warned > 0 && el("details.warnings", { "data-key": "warnings", open: warned <= 3 ? "" : null },
      el("summary", { "data-key": "warnings summary" }, icon("warned"), `${counted(warned, "file")} with warnings`),
      cards(listed.warned, warnings, "warning")),
  ]);
}

export function startProblems() {
  drawProblems();
  onPoll(drawProblems);
  onChange(oneAtATime(async () => {
    listed = await get("problems");
    drawProblems();
  }));
}
