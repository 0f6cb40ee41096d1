import { baseName } from "../text/path.ts";

const SAMPLE = /(?:^|[._-])(?:example|sample|template|tpl|dist|defaults?|schema|pub)(?:[._-]|$)/i;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|go|md)$/i;
const ENV = /^\.env(?:rc)?(?:[._-].*)?$|.\.env$|^\.dev\.vars$/i;
const CREDENTIALS =
  /^(?:[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.pypirc|kubeconfig|\.?(?:credentials?|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?|(?:service[-_]?account|client_secret).*\.json|.+\.tfstate(?:\.backup)?)$/i;
const KEY = /^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?$|.\.(?:key|pem|p12|pfx|p8|ppk|jks|keystore|kdbx)$/i;
const PUBLIC_PEM = /^(?!.*(?:key|private)).*(?:cert|chain|bundle|(?:^|[._-])ca[._-]).*pem$|public.*\.pem$/i;

/** A file of variables, such as `.env.local`: one for use, or one that only shows what goes in it. */
export function envFileKind(path: string): "values" | "sample" | null {
  const name = baseName(path);
  if (!ENV.test(name) || CODE.test(name)) return null;
  return SAMPLE.test(name) ? "sample" : "values";
}

/** Whether a file's name says that it holds secrets. */
export function isSecretFile(path: string): boolean {
  const name = baseName(path);
  if (CREDENTIALS.test(name) || KEY.test(name)) return !SAMPLE.test(name) && !PUBLIC_PEM.test(name);
  return envFileKind(name) === "values" || /(?:^|\/)\.kube\/config$/.test(path);
}
