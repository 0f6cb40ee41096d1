import type { Rule } from "./span.ts";

// Not inside a word, though the letter of an escape (`\n`, `%3D`, a colour code) may come before.
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|\[[\d;]{1,12}m))`;

/** A key known by its shape alone, however little entropy it has. It takes the rest of the word with it. */
function key(hints: string, shape: string): Rule {
  let pattern: RegExp | undefined;
  return {
    hints: hints.split(" "),
    find(text, found) {
      pattern ??= new RegExp(`${START}(?:${shape})[\\w-]*`, "g");
      for (const match of text.matchAll(pattern)) found(match.index, match.index + match[0].length);
    },
  };
}

const ALNUM = "[A-Za-z0-9]";
const WORD = "[\\w-]";
const BASE64 = "[\\w+/=-]";
const HEX = "[0-9a-f]";

// Every shape is of bounded length, or cannot fail after its unbounded part. That keeps the search linear.
export const vendorRules: Rule[] = [
  // OpenAI, Anthropic, OpenRouter and the many who copied the prefix
  key("sk-", `sk-(?:(?:proj|ant|svcacct|admin|or|live|test|lf)-${WORD}{12}|${WORD}{0,24}?${ALNUM}{16})`),
  key("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `gh[pousr]_${ALNUM}{16}|github_pat_\\w{20}`),
  key("glpat- glrt- gldt- glptt- glcbt-", `gl(?:pat|rt|dt|ptt|cbt)-${WORD}{16}(?:${WORD}*\\.\\w\\w\\.\\w+)?`),
  // AWS
  key("akia asia abia acca", "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}"),
  // Google
  key("aiza gocspx- ya29. 1//0", `AIza${WORD}{30}|GOCSPX-${WORD}{20}|ya29\\.(?:c\\.)?${WORD}{20}|1//0${WORD}{40}`),
  // Slack
  key("xox xapp-", `(?:xoxe\\.)?xox[abeoprscd]-${WORD}{10}|xapp-\\d-${WORD}{10}`),
  // Stripe
  key("k_live_ k_test_ whsec_", `[sr]k_(?:live|test)_${ALNUM}{10}|whsec_[A-Za-z0-9+/]{20}${BASE64}*`),
  key("npm_ pypi- rubygems_", `npm_${ALNUM}{30}|pypi-AgE${WORD}{20}|rubygems_${HEX}{40}`),
  key("dckr_", `dckr_[po]at_${WORD}{20}`),
  // Hugging Face, Groq, Replicate, xAI, Perplexity, NVIDIA, Tavily, LangSmith, Pinecone
  key("hf_ gsk_ r8_ xai- pplx- tvly-", `(?:hf_|gsk_|r8_|xai-|pplx-|tvly-(?:dev-|prod-)?)${ALNUM}{28}`),
  key("nvapi- lsv2_ pcsk_", `(?:nvapi-|lsv2_(?:pt|sk)_|pcsk_)${WORD}{30}`),
  // SendGrid, Mailgun, Mailchimp, Brevo
  key("sg.", `SG\\.${WORD}{16,64}\\.${WORD}{16}`),
  key("key- -us xkeysib-", `(?<!-)key-${HEX}{32}\\b|${HEX}{32}-us\\d|xkeysib-${HEX}{32}`),
  // Shopify, Square, DigitalOcean, Databricks, Supabase
  key("shp sq0", `shp(?:at|ca|pa|ss)_${ALNUM}{32}|sq0(?:atp|csp)-${WORD}{20}`),
  key("_v1_ dapi sbp_ sb_secret_", `do[opr]_v1_${HEX}{40}|dapi${HEX}{32}|sbp_${HEX}{40}|sb_secret_${WORD}{20}`),
  // Vault, Terraform, Doppler, Pulumi, age, 1Password, Tailscale
  key("hvs. hvb. .atlasv1.", `hv[sb]\\.${WORD}{24}|${ALNUM}{14}\\.atlasv1\\.${WORD}{40}`),
  key("dp. pul-", `dp\\.(?:pt|st|sa|ct)\\.(?:${WORD}{1,35}\\.)?${ALNUM}{40}|pul-${HEX}{40}`),
  key("age-secret- ops_eyj tskey-", `AGE-SECRET-KEY-1[A-Z0-9]{20}|ops_eyJ${BASE64}+|tskey-[a-z]{3,8}-${WORD}{16}`),
  // Linear, Notion, Figma, Postman, Atlassian, Netlify, PlanetScale, Sentry, Grafana, New Relic
  key("lin_api_ ntn_ secret_ figd_", `(?:lin_api_|ntn_|secret_)${ALNUM}{40}|figd_${WORD}{30}`),
  key("pmak- atatt3 nfp_ pscale_", `(?:PMAK-|ATATT3|pscale_(?:tkn|pw|oauth)_)${WORD}{24}${BASE64}*|nfp_${ALNUM}{30}`),
  key("sntry glsa_ glc_ nrak-", `(?:sntry[su]_|glsa_|glc_)[A-Za-z0-9+/]{30}${BASE64}*|NRAK-[A-Z0-9]{27}`),
  // Telegram
  key(":aa", `(?:bot)?\\d{8,10}:AA${WORD}{32}`),
];
