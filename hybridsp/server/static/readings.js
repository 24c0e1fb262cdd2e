// The readings to choose among, and teaching: picking the right one, or typing the right answer.

import { button, call, card, element, percent, styled } from "./dom.js";

export function readingsCard(reply, { file, hasFacts, follow }) {
  const { question, understood_as, candidates, explanation } = reply;
  const outcome = element("p", { id: "taught", role: "status" });
  const controls = element("fieldset");

  async function teach(example, topic) {
    controls.disabled = true; // or a double click would save it twice
    try {
      const saved = await call("teach", example);
      const line = JSON.stringify({ ...saved, answer: abridged(saved.answer) });
      outcome.className = "saved";
      outcome.replaceChildren(`Saved to ${file}`, element("code", {}, line));
      if (outcome.isConnected) follow(topic);
    } catch (error) {
      outcome.className = "problem";
      outcome.replaceChildren(`Not saved: ${error.message}`);
    }
    controls.disabled = false;
    outcome.scrollIntoView({ block: "nearest" });
  }

  function reading(candidate, place) {
    const loser = explanation.runners_up[place - 1];
    const example = { question: candidate.understood_as ?? question, form: candidate.form };
    return element(
      "li",
      {},
      styled("span", "share", percent(candidate.confidence)),
      element(
        "div",
        {},
        element("p", { title: candidate.form }, (loser ?? explanation).english),
        styled("p", "gives", candidate.answer),
        loser && styled("p", "note", `Lost because ${loser.reasons.join("; ")}.`),
      ),
      file && button("This is right", () => teach(example, example)),
    );
  }

  controls.append(styled("ol", "readings", candidates.map(reading)));
  if (file && hasFacts) controls.append(correction(understood_as ?? question, teach));
  return card(
    "readings",
    candidates.length ? "Readings" : "Teach it",
    controls,
    outcome,
    !file && styled("p", "note", "To save corrections, start the server with --teach FILE."),
  );
}

function correction(asked, teach) {
  // A follow-up is saved written out, and the parser may have written it out wrongly.
  const question = element("input", { name: "question", value: asked, required: true });
  const answer = element("input", {
    name: "answer",
    placeholder: "One | Another, or [] for none",
    autocomplete: "off",
    required: true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    teach({ question: question.value, answer: answer.value }, null);
  };
  return element(
    "form",
    { className: "row correction", onsubmit },
    element("label", {}, "Question", question),
    element("label", {}, "The right answer", answer),
    element("button", {}, "Save"),
  );
}

const abridged = (items) => (items?.length > 8 ? [...items.slice(0, 8), "…"] : items);
