// The server makes catalogue.js from web/locales: each language's messages by key.
// A message has `{name}` for each variable. One that depends on a number has a text for each plural category.
declare const catalogue: Record<string, Record<string, string | Record<string, string>>>;
export default catalogue;
