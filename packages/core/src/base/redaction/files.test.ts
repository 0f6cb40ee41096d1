import { expect, test } from "vitest";
import { secretValues } from "./environment.ts";
import { isSecretFile } from "./files.ts";

const SECRET =
  ".env a/.env.local .env-prod .envrc prod.env id_ed25519 tls/server.key key.pem privkey.pem secrets.yaml .kube/config";
const ORDINARY =
  ".env.example .env.local.sample example.env .env.d.ts .environment env.ts id_rsa.pub cert.pem ca.pem secrets.ts keys.json .env/lib.py";

test.each(SECRET.split(" "))("%s holds secrets", (path) => expect(isSecretFile(path)).toBe(true));
test.each(ORDINARY.split(" "))("%s is an ordinary file", (path) => expect(isSecretFile(path)).toBe(false));

test("a file's secret counts, unless it is a word that is public already", () => {
  const variables = { DB_NAME: "webshop", DB_PASSWORD: "webshop", APP_SECRET: "changeme", API_TOKEN: "Zq8vLm2pXw7" };
  const files = [
    { variables: { ...variables, COPY: "Zq8vLm2pXw7", ADMIN_PASSWORD: "correcthorse", PIN: "4821" }, sample: false },
    { variables: { APP_SECRET: "changeme", OTHER_SECRET: "onlyinsample" }, sample: true },
  ];
  expect(secretValues({}, ["PIN"], files)).toEqual(["Zq8vLm2pXw7", "correcthorse", "4821"]);
});
