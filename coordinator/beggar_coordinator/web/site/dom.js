// Building the page. Text only ever becomes text nodes, so a name can never be markup.

const SVG_TAGS = new Set(["svg", "circle", "line", "polygon", "polyline", "rect", "text", "tspan"]);

export const nodes = (...children) => children.flat(Infinity).filter((child) => child != null && child !== false);

// A function among the attributes is an event's listener. `style` is an object, as the security policy forbids it as text.
export function el(tag, { style = {}, ...attributes } = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  node.append(...nodes(children));
  return node;
}

export const queryString = (query) =>
  `?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== "" && value != null))}`;
export const link = (query, ...children) => el("a", { href: queryString(query) }, children);
export const userText = (text) => el("bdi", {}, text);
