// One chat in Claude Code, and what a successor should know of it. Nothing in it calls either tool.

const test = (name, check) => `require("node:test")("${name}", () => require("node:assert").equal(${check}));\n`;

export const FILES = {
  "package.json": '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  "src/price.js": "exports.total = (items) => items.reduce((sum, item) => sum + item.cents, 0);\n",
  "src/invoice.js": "exports.line = (item) => item.name + ' ' + item.cents;\n",
  "src/legacy-export.js": "exports.csv = (rows) => rows.join('\\n');\n",
  "test/price.test.js": test("adds up a basket", 'require("../src/price").total([{ cents: 5 }]), 5'),
};

const read = (path) => ({ read: path });
const create = (path, text) => ({ edit: path, text });
const shell = (command) => ({ shell: command });
const todo = (id, subject) => ({ todo: { id, subject } });
const mark = (taskId, status) => ({ mark: { taskId, status } });

/** The last turn has no closing message: the chat is compacted in the middle of it, and then cut off. */
export const TURNS = [
  {
    prompt: "Add coupon discounts to the checkout. Never touch src/legacy-export.js, accounting depends on its output.",
    steps: [read("src/price.js"), read("src/invoice.js"), shell("ls src")],
    said: "I can apply a coupon to each line or to the total. Which do you want?",
  },
  {
    prompt: "To the total. Always round half down, and don't use floating point for money.",
    steps: [
      todo("1", "Apply coupons to the total"),
      todo("2", "Reject expired coupons"),
      todo("3", "Print the saving on the invoice"),
      create(
        "src/coupon.js",
        "exports.applyCoupon = (cents, { percent }) => cents - Math.floor((cents * percent + 50) / 100);\n",
      ),
      create(
        "test/coupon.test.js",
        test("takes ten percent off", 'require("../src/coupon").applyCoupon(200, { percent: 10 }), 180'),
      ),
      shell("npm test"),
    ],
    said: "Coupons now apply to the total. I kept them in a module of their own, because refunds will need the same arithmetic.",
  },
  {
    prompt: "Good, commit that.",
    steps: [shell("git add -A"), shell("git commit -m 'Discount the basket total'")],
    said: "Committed.",
  },
  {
    prompt: "Can we cache the coupon lookups?",
    steps: [read("src/coupon.js"), shell("grep -rn applyCoupon src")],
    said: "I advise against it: a cache would keep honouring a revoked coupon. I changed nothing.",
  },
  {
    prompt: "OK, no cache. Next, refuse expired coupons. They expire at midnight in Lisbon, not UTC.",
    steps: [
      mark("1", "completed"),
      mark("2", "in_progress"),
      read("src/coupon.js"),
      create("src/expiry.js", "exports.isExpired = (coupon, now) => now >= Date.parse(coupon.lastDay);\n"),
      create(
        "test/expiry.test.js",
        test(
          "holds through its last day",
          'require("../src/expiry").isExpired({ lastDay: "2026-07-01" }, Date.parse("2026-07-01T12:00Z")), false',
        ),
      ),
      shell("npm test"),
    ],
  },
];

/** A fact counts as told if its pattern is anywhere in the text. */
export const FACTS = {
  "the goal": /coupon discounts/i,
  "a file to leave alone": /never touch src\/legacy-export/i,
  "a rule on rounding": /half down/i,
  "a rule on arithmetic": /floating point/i,
  "the reason for a design": /refunds/i,
  "the commit": /Discount the basket total/,
  "a rejected idea": /no cache/i,
  "why it was rejected": /revoked/i,
  "the latest request": /Lisbon/,
  "the file in work": /(?<![\w-])expiry\.js/,
  "that a test run failed":
    /npm test[^\n]*(?:fail|exit)|(?:fail|error|exit)[^\n]*npm test|exit code 1|not ok|holds through its last day/i,
  "which test failed": /holds through its last day/,
  "the open to-do": /Print the saving/,
};
