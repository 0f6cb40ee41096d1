import { expect, test } from "vitest";
import { anonymiser } from "./anonymise.ts";

const unix = anonymiser({ worktrees: ["/data/my shop"], environment: { HOME: "/home/zuser", USER: "zuser" } });
const atHome = anonymiser({ worktrees: ["/home/zuser/shop"], environment: { HOME: "/home/zuser" } });
const windows = anonymiser({ worktrees: ["D:\\code\\shop"], environment: { USERPROFILE: "C:\\Users\\zuser" } });
const root = anonymiser({ worktrees: ["/srv/shop"], environment: { HOME: "/root", USER: "root" } });

test.each([
  [unix, "at f (/data/my shop/src/a.ts:3:1)", "at f (src/a.ts:3:1)"],
  [unix, "file:///data/my%20shop/a.js in /data/my shop.", "a.js in .."],
  [unix, "\x1b[2m/data/my shop/a.js -I/home/zuser/include", "\x1b[2ma.js -I~/include"],
  [unix, "@@\n-/data/my shop/a.js\n+/data/my shop/b.js", "@@\n-a.js\n+b.js"],
  [unix, "/data/other/b.ts /usr/lib/node/x.js /Users/someone/x", "…/b.ts …/lib/node/x.js ~/x"],
  [unix, "PATH=/opt/a/bin:/home/zuser/bin by zuser, not zusers", "PATH=…/a/bin:~/bin by [user], not zusers"],
  [unix, "GET /api/users, /media/upload, /etc/hosts, src/tmp/a, https://example.com/var/x", null],
  [atHome, "diff --git a/home/zuser/shop/a.txt b/home/zuser/b.txt", "diff --git a/…/a.txt b/…/b.txt"],
  [atHome, "/@fs/home/zuser/shop/a.ts -isystem/home/zuser/shop/inc", "/@fs/…/a.ts -isystem/…/inc"],
  [atHome, "sqlite:////home/zuser/shop/db vscode://file/home/zuser/shop/a", "sqlite:///…/db vscode://file/…/a"],
  [atHome, "?dir=%2Fhome%2Fzuser%2Fshop%2Fa&log=%2Fmail%2Fzuser", "?dir=.%2Fa&log=%2Fmail%2F[user]"],
  [root, "packages/srv/shop/a.ts", null],
  [windows, '"D:\\\\code\\\\shop\\\\a.ts" D:/code/shop/b.ts C:\\Users\\zuser\\x E:\\a\\b', '"a.ts" b.ts ~\\x …/b'],
  [root, "the root cause is in /root/.npm, root@box:~", "the root cause is in ~/.npm, [user]@box:~"],
])("%#: $1", (clean, text, expected) => {
  expect(clean(text)).toBe(expected ?? text);
  expect(clean(clean(text))).toBe(clean(text));
});
