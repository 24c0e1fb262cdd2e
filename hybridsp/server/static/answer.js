// The answer as a table, a page at a time, under its status and confidence.

import { button, element, number, percent, styled } from "./dom.js";

const ROWS_ON_A_PAGE = 25;
const STATUSES = {
  answered: "Answered",
  unsure: "Unsure",
  unknown_entity: "Unknown name",
  no_parse: "Not understood",
};

export function answerCard(reply) {
  const { status, confidence, reason, form, answer } = reply;
  const verdict = styled(
    "div",
    "verdict",
    styled("span", `status ${status}`, STATUSES[status]),
    form && element("progress", { value: confidence, ariaLabel: "Confidence" }),
    form && styled("span", "confidence", `${percent(confidence)} confidence`),
  );
  return element(
    "section",
    { id: "answer", className: "card", ariaLive: "polite" },
    verdict,
    reason && styled("p", "reason", reason[0].toUpperCase() + reason.slice(1) + "."),
    form && styled("p", "english", reply.explanation.english),
    form && !answer?.length && styled("p", "nothing", answer ? "None" : "No facts to run it on"),
    answer?.length > 0 && pagedTable(answer),
  );
}

function pagedTable(rows) {
  const pages = Math.ceil(rows.length / ROWS_ON_A_PAGE);
  const body = element("tbody");
  const range = styled("span", "range");
  const place = element("input", { type: "number", min: 1, max: pages, ariaLabel: "Page" });
  const previous = button("Previous", () => turnTo(place.valueAsNumber - 1));
  const next = button("Next", () => turnTo(place.valueAsNumber + 1));

  function turnTo(wanted) {
    const page = Math.min(Math.max(Math.trunc(wanted) || 1, 1), pages);
    const first = (page - 1) * ROWS_ON_A_PAGE;
    const shown = rows.slice(first, first + ROWS_ON_A_PAGE);
    const row = (text, at) =>
      element("tr", {}, element("th", {}, number(first + at + 1)), element("td", {}, text));
    body.replaceChildren(...shown.map(row));
    range.textContent = `${number(first + 1)}–${number(first + shown.length)} of ${number(rows.length)}`;
    place.value = page;
    previous.disabled = page === 1;
    next.disabled = page === pages;
  }

  place.onchange = () => turnTo(place.valueAsNumber);
  turnTo(1);
  return [
    pages > 1 && styled("nav", "pager", range, previous, place, next),
    styled("table", rows.length > 1 ? "" : "single", body),
  ];
}
