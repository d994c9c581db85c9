// "Show the checks": underline what the tests compare with code, and explain each in a fold below it.
// The page holds only a pair of comments around each; docs/_tools/publish/marks.py says how they get there.

import { el } from "./dom.js";

/** @typedef {{kind: string, text: string, detail: string, code: number[]}} Check */
/** @typedef {{checks: Check[], code: Record<number, {hidden: boolean, source: string}>}} Explanations */

/** What leads up to a check's detail where that is code. Other details are sentences. @type {Record<string, string>} */
const LEAD = {
  marker: " is the value of ",
  claim: " is tested by ",
  formula: " agrees, on random examples, with ",
};
const SENTENCE = /^\p{Lu}.* .*\.$/su;

let wanted = false; // it stays on from page to page, until the reader reloads

/** @param {Element} article @returns {Map<string, Node>} */
function comments(article) {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_COMMENT);
  const found = new Map();
  while (walker.nextNode()) found.set(walker.currentNode.nodeValue, walker.currentNode);
  return found;
}

/** Wrap each piece between two comments, which may lie at different depths. @param {Node} from @param {Node} to */
function wrap(from, to) {
  const range = new Range();
  range.setStartAfter(from);
  range.setEndBefore(to);
  /** @type {(parent: Node) => HTMLElement[]} */
  const inside = (parent) =>
    [...parent.childNodes].flatMap((node) => {
      if (node instanceof Comment || !range.intersectsNode(node)) return [];
      if (node.contains(from) || node.contains(to)) return inside(node);
      const wrapper = el("span");
      node.replaceWith(wrapper);
      wrapper.append(node);
      return [wrapper];
    });
  return inside(range.commonAncestorContainer);
}

/** The fold that explains the checks in one paragraph. @param {[Check, Node[]][]} checks @param {Explanations["code"]} code */
function fold(checks, code) {
  const quoted = checks.filter(([{ kind }]) => kind === "quoted").length;
  const counts = [checks.length > quoted && `${checks.length - quoted} checked`, quoted && `${quoted} quoted`];
  const items = checks.map(([{ kind, detail }, shown]) => {
    let how = [LEAD[kind], el("code", {}, detail)];
    if (kind === "quoted") how = [` is quoted, and not checked. ${detail}`];
    else if (!LEAD[kind] || SENTENCE.test(detail)) how = [`: ${detail}`];
    return el("li", {}, el("strong", {}, ...shown), ...how);
  });
  const lines = [...new Set(checks.flatMap(([check]) => check.code))].sort((a, b) => a - b);
  const listings = lines.map((line) => {
    const title = code[line].hidden ? "Hidden code, run for these checks" : "Code from this page";
    const listing = el("pre", { tabindex: 0 }, code[line].source);
    return el("details", { open: code[line].hidden }, el("summary", {}, title), listing);
  });
  const summary = el("summary", {}, counts.filter(Boolean).join(", "));
  return el("details", { class: "checks" }, summary, el("ul", {}, ...items), ...listings);
}

/** @param {Element} article @param {Explanations} explanations @param {Element} legend */
function annotate(article, { checks, code }, legend) {
  const marks = comments(article);
  /** @type {Map<Element, [Check, Node[]][]>} */
  const paragraphs = new Map();
  for (const [number, check] of checks.entries()) {
    const [from, to] = [marks.get(`[${number}`), marks.get(`]${number}`)];
    const pieces = from && to ? wrap(from, to) : [];
    const parent = pieces[0]?.parentElement;
    const tables = parent?.closest("div.grid") ?? parent?.closest(".md-typeset__scrollwrap");
    const paragraph = tables ?? parent?.closest("p, li, dd, .maths") ?? legend;
    /** @type {Node[]} */
    let shown = pieces.map((piece) => piece.cloneNode(true));
    if (!shown.length) shown = [new Text(check.text)];
    else if (paragraph.matches(".maths")) shown = [new Text("This formula")];
    paragraphs.set(paragraph, [...(paragraphs.get(paragraph) ?? []), [check, shown]]);
    for (const piece of pieces) piece.className = check.kind === "quoted" ? "quoted" : "checked";
  }
  for (const [paragraph, own] of paragraphs) {
    const details = fold(own, code);
    if (paragraph === legend) details.querySelector("summary")?.append(" in headings, choices and pictures");
    if (paragraph.matches("li, dd")) paragraph.append(details);
    else paragraph.after(details);
    for (const piece of paragraph.querySelectorAll(".checked, .quoted")) {
      piece.addEventListener("click", () => details.toggleAttribute("open", true));
    }
  }
}

export function start() {
  const toggle = /** @type {HTMLInputElement | null} */ (document.querySelector("[data-checks]"));
  const article = toggle?.closest("article");
  if (!toggle || !article) return;
  const legend = el("p", { class: "checks", role: "status" });
  toggle.closest("p")?.after(legend);
  let loaded = false;

  const update = async () => {
    wanted = toggle.checked;
    article.classList.toggle("showing-checks", wanted);
    if (!wanted || loaded) return;
    loaded = true;
    legend.textContent = "Loading the checks…";
    try {
      const response = await fetch(new URL(`../../${toggle.dataset.checks}`, import.meta.url));
      annotate(article, await response.json(), legend);
    } catch {
      loaded = false;
      legend.textContent = "The checks could not be downloaded. Switch them off and on, or reload the page.";
      return;
    }
    legend.replaceChildren(
      el("span", { class: "checked" }, "Underlined"),
      " parts are compared with code before each change is published: the fold below one says how. ",
      el("span", { class: "quoted" }, "Dashed"),
      " parts are quoted, and not checked. Every snippet is run, and must print what it shows.",
    );
  };
  toggle.onchange = update;
  toggle.checked ||= wanted; // on a slow connection, the reader may reach the switch before this script does
  update();
}
