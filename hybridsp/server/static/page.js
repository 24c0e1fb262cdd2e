// The question box, and what a follow-up builds on.

import { answerCard } from "./answer.js";
import { button, call, number } from "./dom.js";
import { formsCard, meaningCard } from "./evidence.js";
import { readingsCard } from "./readings.js";
import { browse } from "./schema.js";

const find = (selector) => document.querySelector(selector);
const overview = call("page/overview");
let topic = null;
let latest = 0;

function follow(earlier) {
  topic = earlier;
  find("#topic").hidden = !earlier;
  find("#topic q").textContent = earlier?.question ?? "";
}

function show(reply, { teaching, schema }) {
  const { form, confidence, status } = reply;
  // A misspelt name need not end the topic.
  if (form) follow({ question: reply.understood_as ?? reply.question, form, confidence, status });
  find("#result").replaceChildren(
    answerCard(reply),
    ...(form ? [meaningCard(reply), formsCard(reply.notations)] : []),
    readingsCard(reply, { file: teaching, hasFacts: Boolean(schema), follow }),
  );
}

async function ask(question) {
  const turn = ++latest;
  find("#result").ariaBusy = "true";
  const [reply, known] = await Promise.allSettled([
    call("page/ask", { question, after: topic }),
    overview,
  ]);
  if (turn !== latest) return;
  find("#result").ariaBusy = "false";
  find("#problem").textContent = reply.reason?.message ?? "";
  if (reply.value) show(reply.value, known.value ?? {});
  else find("#result").replaceChildren();
}

function extent({ sources, entities, facts, is_sample }) {
  const counts = `${number(entities)} entities · ${number(facts)} facts`;
  return `${sources.join(", ")} · ${is_sample ? "a sample of " : ""}${counts}`;
}

function introduce({ suggestions, schema }) {
  const chip = (question) =>
    button(question, () => {
      find("#question").value = question;
      follow(null);
      ask(question);
    });
  find("#suggestions").append(...suggestions.map(chip));
  find("#sources").textContent = schema ? extent(schema) : "No facts: forms, but no answers";
  if (schema) browse(find("#schema"), schema);
}

find("#asking").onsubmit = (event) => {
  event.preventDefault();
  find("#question").select();
  ask(find("#question").value);
};
find("#topic button").onclick = () => {
  follow(null);
  find("#question").focus();
};
overview.then(introduce, (error) => (find("#problem").textContent = error.message));
