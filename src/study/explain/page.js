// Steps through a recorded run. Every string from the run goes in as a text node, never as markup.
"use strict";

const run = JSON.parse(document.getElementById("run").textContent);
const steps = run.steps;
const byId = (id) => document.getElementById(id);
const MAX_NOTES = 5;
let position = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}
const span = (className, ...children) => element("span", className, ...children);
const row = (isCurrent, first, ...rest) => element("div", isCurrent ? "row current" : "row", first, span("", ...rest));
const field = (name, ...value) => row(false, span("label", name), ...value);
const caption = (text) => element("div", "caption", text);

// Gives each step its `scope`: the innermost open opcode or function, which links to the one around it.
// A step that mentions no objects takes those of its scope, with their latest counts.
function linkScopes() {
  const open = new Map();
  const counts = new Map();
  for (const [index, step] of steps.entries()) {
    let scope = open.get(step.thread);
    const closesAt = step.event === "leave" ? step.depth + 1 : step.depth;
    while (scope && scope.step.depth >= closesAt) scope = scope.outer;
    if (step.event === "enter" || step.event === "opcode") scope = { step, outer: scope };
    Object.assign(step, { index, scope, notes: [] });
    if (step.words) scope?.step.notes.push(step);
    step.objects = [...new Set(step.objects)].map((number) => run.objects[number]);
    for (const change of step.changes) counts.set(change.address, change.to);
    for (const object of step.objects) counts.set(object.address, object.refcount);
    if (!step.objects.length) {
      step.objects = (scope?.step.objects ?? []).map((object) => ({ ...object, refcount: counts.get(object.address) }));
    }
    open.set(step.thread, scope);
  }
}

function scopesOf(step) {
  const scopes = [];
  for (let scope = step.scope; scope; scope = scope.outer) scopes.unshift(scope.step);
  return scopes;
}

function valueText(value) {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  return value === null ? "NULL" : value.repr ?? String(value);
}

function instructionParts({ opcode, argument, meaning }) {
  return [span("opcode", opcode), argument === null ? "" : ` ${argument}`, span("value", meaning ? ` (${meaning})` : "")];
}

function describe(step) {
  if (step.event === "opcode") return ["run ", ...instructionParts(step)];
  if (step.event === "enter") {
    const list = Object.entries(step.arguments).flatMap(([name, value], index) =>
      [span("faint", `${index ? ", " : ""}${name}=`), span("value", valueText(value))]);
    return ["enter ", span("name", step.function), "(", ...list, ")"];
  }
  if (step.event !== "leave") return [span("note", step.words)];
  const result = step.result === null ? [" returns"] : [" returns ", span("value", valueText(step.result))];
  return [span("name", step.function), ...(step.raises ? [span("error", ` raises ${step.raises}`)] : result)];
}

// Fills a panel, and scrolls it so that its current row shows.
function fill(id, subtitle, rows) {
  const [small, body] = [byId(id).querySelector("small"), byId(id).querySelector("div")];
  small.replaceChildren(...[subtitle].flat());
  body.replaceChildren(...rows);
  const current = body.querySelector(".current");
  body.scrollTop = current ? current.offsetTop - body.clientHeight / 2 : 0;
}

function showFrame(step) {
  if (!step) return ["python", "bytecode", "frame"].forEach((id) => fill(id, "", []));
  const code = run.codes[step.frame.code];
  const line = code.instructions.find((instruction) => instruction.offset === step.offset)?.line;
  const lines = Object.entries(run.lines[code.file] ?? {});
  fill("python", code.file, lines.map(([number, text]) => row(+number === line, span("number", number), text)));
  fill("bytecode", code.name, code.instructions.map((instruction) =>
    row(instruction.offset === step.offset, span("number", instruction.offset), ...instructionParts(instruction))));
  const slots = (step.stack ?? []).map((value) => element("div", "slot value", valueText(value))).reverse();
  fill("frame", code.name, [
    field("f_back", span("value", step.frame.back)),
    field("f_lasti", String(step.offset)),
    ...step.frame.locals.map(([name, value]) => field(name, span("value", value))),
    caption(slots.length ? "value stack before the opcode, top first" : "the value stack is empty"),
    ...slots,
  ]);
}

function showObjects(step) {
  const changes = step.changes.map((change) =>
    row(true, span("note", `${change.from} → ${change.to}`), span("value", change.repr)));
  const cards = step.objects.map((object) =>
    element("div", "card",
      row(false, span("name", object.struct), span("value", object.repr)),
      field("ob_refcnt", String(object.refcount)),
      ...object.fields.map(([name, value]) => field(name, value))));
  fill("objects", "", [...(changes.length ? [caption("ob_refcnt has changed")] : []), ...changes, ...cards]);
}

const TOKENS = /(\/\/.*|\/\*.*|"(?:\\.|[^"\\])*"|\b(?:pub|unsafe|extern|fn|let|mut|if|else|match|return|for|while|static|goto|case)\b)/;

function highlighted(line) {
  const classOf = (token) => ({ "/": "comment", '"': "string" })[token[0]] ?? "keyword";
  return line.split(TOKENS).map((part, index) => (index % 2 ? span(classOf(part), part) : part));
}

function excerptRows(excerpt, current) {
  return (excerpt?.text.split("\n") ?? []).map((line, index) =>
    row(excerpt.first_line + index === current, span("number", excerpt.first_line + index), ...highlighted(line)));
}

// A note shows the very line that took the decision, which may be in a helper of the current function.
function showSource(step, scope) {
  const { rust: whole, c, link } = run.sources[scope?.function ?? scope?.opcode] ?? {};
  const decision = step.event === "note" && run.sources[`${step.ferropy?.file}:${step.ferropy?.line}`];
  const rust = decision || whole;
  const anchor = link && Object.assign(element("a", "", link.text), { href: link.url, target: "_blank", rel: "noopener" });
  byId("c").hidden = !c;
  if (c) fill("c", [anchor], excerptRows(c));
  const place = rust ? `${rust.file}:${rust.line}` : "";
  fill("rust", anchor && !c ? [place, " · in CPython: ", anchor] : place, excerptRows(rust, decision?.line));
}

function showCalls(step, scopes) {
  const rows = scopes.flatMap((scope, index) => [
    row(index === scopes.length - 1, span("number", index),
      ...(scope.function ? [span("name", scope.function)] : instructionParts(scope))),
    ...scope.notes.filter((note) => note.index <= position).slice(-MAX_NOTES).map((note) =>
      row(false, span("number"), span("note", note.words))),
  ]);
  fill("calls", step.thread > 1 ? `thread ${step.thread}` : "", rows);
}

function go(target) {
  position = Math.max(0, Math.min(steps.length - 1, target));
  const step = steps[position];
  const scopes = scopesOf(step);
  byId("slider").value = position;
  byId("counter").value = `${position + 1} / ${steps.length}`;
  byId("previous").disabled = byId("previous-opcode").disabled = position === 0;
  byId("next").disabled = byId("next-opcode").disabled = position === steps.length - 1;
  byId("now").replaceChildren(...describe(step));
  showFrame(scopes.findLast((scope) => scope.event === "opcode"));
  showCalls(step, scopes);
  showObjects(step);
  showSource(step, scopes.at(-1));
}

function toOpcode(direction) {
  let target = position + direction;
  while (steps[target] && steps[target].event !== "opcode") target += direction;
  go(target);
}

const ACTIONS = [
  ["previous", "ArrowLeft", () => go(position - 1)],
  ["next", "ArrowRight", () => go(position + 1)],
  ["previous-opcode", "ArrowUp", () => toOpcode(-1)],
  ["next-opcode", "ArrowDown", () => toOpcode(1)],
  [null, "Home", () => go(0)],
  [null, "End", () => go(steps.length - 1)],
];

function start() {
  linkScopes();
  for (const [id, , action] of ACTIONS) byId(id)?.addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const action = ACTIONS.find(([, key]) => key === event.key)?.[2];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  byId("slider").max = steps.length - 1;
  byId("slider").addEventListener("input", (event) => go(+event.target.value));
  if (run.is_cut) byId("cut").textContent = ` · Cut off after ${steps.length} steps; --lines and --function choose a part.`;
  go((parseInt(location.hash.slice(1)) || 1) - 1);
}

if (steps.length) start();
else byId("now").textContent = "Nothing that ran passed the filters.";
