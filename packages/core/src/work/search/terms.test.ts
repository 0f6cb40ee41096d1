import { expect, test } from "vitest";
import { queryTerms, termsOf } from "./terms.ts";

const finds = (query, text) =>
  queryTerms(query).length > 0 && queryTerms(query).every((term) => termsOf(text).includes(term));

test.each([
  ["retry count", "maxRetryCount"],
  ["retry_count", "set retryCount"],
  ["retry-count", "RETRY_COUNT"],
  ["http server", "HTTPServer"],
  ["user id", "userIDs"],
  ["pay.ts", "see src/billing/pay.ts."],
  ["src\\pay.ts", "./src/pay.ts"],
  ["retries cached", "Retrying the caches"],
  ["running uses", "run, used"],
  ["statuses classes", "status class"],
  ["gateway", "the gateway’s — fault"],
  ["resume strasse", "Résumé Straße"],
  ["café", "cafe\u0301"],
  ["ｆｕｌｌ", "full"],
  ["数据库", "不要在数据库中保存token"],
  ["token", "不要在数据库中保存token"],
  ["库", "不要在数据库中保存"],
  ["キャッシュ", "キャッシュを無効にする"],
  ["ข้อมูล", "ฐานข้อมูลล่ม"],
  ["캐시", "캐시를 지운다"],
  ["ОШИБКА платёж", "нет ошибки платежей"],
])("%s finds %s", (query, text) => expect(finds(query, text)).toBe(true));

test.each([
  ["file", "fill"],
  ["string", "str"],
  ["数据", "据说数量"],
  ["ガス", "カス"],
  ["src/pay.ts", "src/cart.ts pay.ts"],
])("%s does not find %s", (query, text) => expect(finds(query, text)).toBe(false));

test("common words and punctuation are no terms", () => {
  expect(termsOf("Why isn't it in the... -- ?")).toEqual([]);
});
