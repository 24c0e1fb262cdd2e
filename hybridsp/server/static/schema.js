// The schema browser: types and predicates, each opening to show what it holds.

import { element, number, styled } from "./dom.js";

const MAX_LISTED = 200;

export function browse(panel, { types, predicates }) {
  const filter = panel.querySelector("input");
  const groups = {
    Types: types.map((type) => entry(type, "", `Such as ${type.samples.join(", ")}`)),
    Predicates: predicates.map((predicate) =>
      entry(predicate, signature(predicate), `${predicate.name}(${predicate.sample.join(", ")})`),
    ),
  };

  function list([title, entries]) {
    const wanted = filter.value.trim().toLowerCase();
    const found = entries.filter((one) => one.textContent.toLowerCase().includes(wanted));
    const more = found.length - MAX_LISTED;
    return [
      found.length > 0 && element("h3", {}, title),
      found.slice(0, MAX_LISTED),
      more > 0 && styled("p", "note", `Filter to see ${number(more)} more.`),
    ];
  }

  filter.oninput = () =>
    panel.lastElementChild.replaceWith(element("div", {}, Object.entries(groups).map(list)));
  filter.oninput();
  panel.hidden = false;
}

function entry({ name, count, words }, sorts, sample) {
  return element(
    "details",
    {},
    element("summary", {}, element("code", {}, name), styled("span", "note", number(count))),
    sorts && element("p", {}, sorts),
    count > 0 && styled("p", "note", sample),
    words.length > 0 && styled("p", "note", `Also called ${words.join(", ")}`),
  );
}

const signature = ({ signatures }) =>
  (signatures[0] ?? [])
    .map((_, place) => [...new Set(signatures.map((sorts) => sorts[place]))].join(" | "))
    .join(" → ");
