import { NAME_HINTS, secrecyOf } from "./names.ts";
import { isPlaceholder, type Rule } from "./span.ts";

/** The secret is the last group that took part, and the match ends with it. */
function rule(hints: string[], pattern: RegExp, accept: (value: string) => boolean = () => true): Rule {
  return {
    hints,
    find(text, found) {
      for (const match of text.matchAll(pattern)) {
        const value = match.findLast((group) => group !== undefined) ?? "";
        const end = match.index + match[0].length;
        if (!isPlaceholder(value) && accept(value)) found(end - value.length, end);
      }
    },
  };
}

/** A name and its value with no sign between them. The name is the first group and the value the second. */
function named(hints: string[], pattern: RegExp): Rule {
  return {
    hints,
    find(text, found) {
      if (!NAME_HINTS.some((hint) => text.toLowerCase().includes(hint))) return;
      for (const { 0: whole, 1: name = "", 2: value = "", index } of text.matchAll(pattern)) {
        if (secrecyOf(name) === "strong" && !isPlaceholder(value))
          found(index + whole.length - value.length, index + whole.length);
      }
    },
  };
}

const notAWord = (value: string): boolean => value.length >= 24 || !/^[A-Za-z][a-z]*(?:[-./][a-z]+)*\.?$/.test(value);
const looksIssued = (value: string): boolean => value.length >= 16 && /\d/.test(value);

/** Secrets known by where they stand: in a token's frame, a header, a URL or a well-known command line. */
export const credentialRules: Rule[] = [
  rule(["eyj"], /eyJ[\w-]{6}[\w-]*(?:\.[\w-]*\.[\w-]+(?:\.[\w-]+){0,2}|\.[\w-]+)?/g, (jwt) => jwt.includes(".")),
  rule(
    ["authorization"],
    /authorization\\?["']?\]?[ \t]{0,8}(?:=>|[:=,])[ \t]{0,8}\\?["'`]?(?:bearer|basic|token|bot|negotiate|ntlm|api-?key|key|ssws)[ \t]{1,8}([\w.~+/=:|-]+)/gi,
    (value) => !/^(?:tokens?|header|auth\w*|scheme|and|or|is|with|for|in|to)\.?$/i.test(value),
  ),
  rule(["authorization"], /authorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?([\w.~+/=-]+)/gi, looksIssued),
  rule(["authorization"], /authorization: ?(?:digest|oauth|aws4-hmac-sha256) (?=\w{1,32}=)([^\r\n']+)/gi),
  rule(["bearer "], /\bbearer ([\w.~+/=-]+)/gi, looksIssued),
  rule(["cookie:"], /\bcookie: ?(?=[\w.-]{1,64}=[^\s=])([^\r\n"']+)/gi),
  // A password may hold an unescaped `@`, so it runs to the last one. After a port, `/` starts the path.
  rule(["://"], /:\/\/[^\s:/?#"'<>[\]]{0,128}:(?!\d{1,5}[/?#,])([^\s/"<>]{1,2048}|[\w+/=]{1,128})(?=@[\w[$])/g),
  rule(["://"], /https?:\/\/([\w-]{20,256})(?=(?::x-oauth-basic|:)?@\w)/g, looksIssued),
  rule(["sig=", "signature="], /[?&](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{16}[\w%+/=-]*)/gi),
  rule(["hooks.slack.com/"], /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{16}[\w/]*)/g),
  rule(["/api/webhooks/"], /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/([\w-]+)/g),
  rule(["curl"], /\bcurl\b[^\n]{0,256}? (?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,128}:([^\s"']+)/g),
  rule(["mysql", "mariadb"], /\b(?:mysql|mariadb)[^\n|;&]{0,200}? -p(?:'([^'\n]+)|"([^"\n]+)|(?!\d{1,5}:)(\S+))/g),
  rule(
    ["sshpass", " login", "redis-cli"],
    /\b(?:(?:sshpass|(?:docker|podman|az) login[^\n|;&]{0,200}?) -p|redis-cli[^\n|;&]{0,200}? -a) ?(?:'([^'\n]+)|"([^"\n]+)|(\S+))/g,
  ),
  rule(["machine "], /\bmachine \S{1,128}\s{1,16}login \S{1,128}\s{1,16}password (\S+)/g),
  rule(["</"], /<(?:password|passphrase|secret|api-?key)>([^<\n]{1,512})(?=<\/)/gi),
  rule(["identified by '", "password '"], /\b(?:IDENTIFIED BY|PASSWORD|with password) '([^'\n]+)/g),
  named([" set "], /\b(?:config|configure) set ([\w.-]{1,64}) ["']?([^\s"']+)/g),
  named(["env "], /^(?:ENV|ARG) (\w{1,64}) +["']?([^\s"'=]+)/gm),
  named(["value:"], /\bname: ["']?(\w{1,64})["']?\r?\n[ +-]{0,40}value: ["']?([^\s"']+)/g),
  named(["define("], /\bdefine\( ?["'](\w{1,64})["'], ?["']([^"'\n]+)/g),
  rule(['"auth"'], /"auth": ?"([A-Za-z0-9+/=]{12}[A-Za-z0-9+/=]*)/g, notAWord),
];
