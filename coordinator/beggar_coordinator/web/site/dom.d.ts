// The types of dom.js, which tsc cannot infer. Browsers never load this file.

export type Child = Node | string | number | false | null | undefined | Child[];
type Listener = { method(event: Event): unknown }["method"]; // as a method, it may take any narrower kind of event
type Attributes = Record<
  string,
  string | number | boolean | null | undefined | URL | Listener | Record<string, string | number>
>;
type Query = Record<string, string | number | boolean | null | undefined>;
type Tags = HTMLElementTagNameMap & Omit<SVGElementTagNameMap, keyof HTMLElementTagNameMap>;

export function nodes(...children: Child[]): (Node | string)[];
export function el<Tag extends keyof Tags>(tag: Tag, attributes?: Attributes, ...children: Child[]): Tags[Tag];
export function queryString(query: Query): string;
export function link(query: Query, ...children: Child[]): HTMLAnchorElement;
export function userText(text: string): HTMLElement;
