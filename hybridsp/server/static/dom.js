// Building elements and calling the server. Data only ever becomes a text node, never markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

export const styled = (tag, className, ...children) => element(tag, { className }, children);

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

export const card = (id, title, ...children) =>
  element("section", { id, className: "card" }, element("h2", {}, title), children);

export const number = (count) => count.toLocaleString("en");

export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, body && { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server cannot be reached.")));
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The server replied ${response.status} ${response.statusText}.`);
}
