// How the question was read: its words, the tree, the facts, and the form in each notation.

import { button, card, element, styled } from "./dom.js";

const NOTATIONS = {
  lambda: "Lambda", dcs: "DCS", prolog: "Prolog", funql: "FunQL",
  mspars: "MSParS", sparql: "SPARQL", sql: "SQL",
};
let favourite = "lambda";

export function meaningCard({ question, understood_as, explanation, picture, facts }) {
  const { words, unspoken } = explanation;
  return card(
    "meaning",
    "How it was read",
    styled("p", "words", linkedWords(understood_as ?? question, words)),
    unspoken.length > 0 && styled("p", "note", `Implied, with no word for it: ${unspoken.join(", ")}`),
    styled(
      "div",
      "columns",
      picture && element("div", {}, element("h3", {}, "DCS tree"), styled("div", "tree", tree(picture))),
      facts.length > 0 &&
        element(
          "div",
          {},
          element("h3", {}, "Facts behind the answer"),
          styled("ul", "facts", facts.map((fact) => element("li", {}, fact))),
        ),
    ),
  );
}

// As an image, in which a browser runs nothing.
const tree = ({ svg, text }) =>
  element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: text });

function linkedWords(text, links) {
  const letters = [...text]; // offsets count code points, as Python does
  const plain = (start, end) =>
    letters.slice(start, end).join("").split(/\s+/).map((word) => word && element("span", {}, word));
  const parts = [];
  let done = 0;
  for (const { start, end, kind } of links) {
    if (start < done) continue;
    const meanings = links.filter((link) => start <= link.start && link.start < end);
    const gloss = element("small", {}, meanings.map((link) => link.meaning).join(", "));
    const marked = element("mark", {}, letters.slice(start, end).join(""));
    parts.push(plain(done, start), styled("span", kind, marked, gloss));
    done = end;
  }
  return [parts, plain(done)];
}

export function formsCard(notations) {
  const text = element("pre", { tabIndex: 0 });
  const tabs = new Map();

  function choose(name) {
    text.textContent = notations[name];
    tabs.forEach((tab, own) => (tab.ariaPressed = own === name));
  }

  for (const [name, title] of Object.entries(NOTATIONS)) {
    const tab = button(title, () => choose((favourite = name)));
    tab.disabled = !(name in notations);
    tab.title = tab.disabled ? `${title} cannot express this form over these facts` : "";
    tabs.set(name, tab);
  }
  choose(favourite in notations ? favourite : "lambda");
  return card("forms", "Logical form", styled("div", "tabs", [...tabs.values()]), text);
}
