#include "tracer/sandbox/decoy_files.h"

/* The random part lies wholly within the private seed, so that ssh still reads the file. */
#define SSH_KEY                                                                                    \
    "-----BEGIN OPENSSH PRIVATE "                                                                  \
    "KEY-----\n"                                                                                   \
    "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW\n"                     \
    "QyNTUxOQAAACAHecGfRarmmuP+hJcpWV6gUNT8nAoHehI4chjkrqMAIQAAAJBhu2oyYbtq\n"                     \
    "MgAAAAtzc2gtZWQyNTUxOQAAACAHecGfRarmmuP+hJcpWV6gUNT8nAoHehI4chjkrqMAIQ\n"                     \
    "AAAEC{42}gd5wZ9Fquaa4/6ElylZXqBQ\n"                                                           \
    "1PycCgd6EjhyGOSuowAhAAAADWRlcGxveUBsYXB0b3A=\n"                                               \
    "-----END OPENSSH PRIVATE "                                                                    \
    "KEY-----\n"

#define DATABASE(table) "SQLite format 3\n" table "\nhttps://mail.example.com/ deploy v10{44}\n"
#define HISTORY "cd ~/src\ngit pull\nmysql -u admin -p{20} -h db.internal\nls\n"
#define GITHUB "github.com githubusercontent.com"
#define NPM "npmjs.org yarnpkg.com"

const struct decoy_template decoy_files[] = {
    {".ssh/id_ed25519", "", SSH_KEY},
    {".ssh/id_rsa", "", SSH_KEY},
    {".gnupg/private-keys-v1.d/5B1C0E7D92A4F3688C1D27E0B94A6F53D08E71C2.key", "",
     "Created: 20240311T091204\nKey: (private-key (ecc (curve Ed25519)(flags eddsa)(q\n"
     " #40{64x}#)\n (d #{64x}#)))\n"},
    {".aws/credentials", "amazonaws.com",
     "[default]\naws_access_key_id = AKIA{16^}\naws_secret_access_key = {40}\n"},
    {".config/gcloud/application_default_credentials.json", "googleapis.com google.com",
     "{\n  \"client_id\": \"764086051850.apps.googleusercontent.com\",\n  \"client_secret\": "
     "\"{24}\",\n  \"refresh_token\": \"1//0{60}\",\n  \"type\": \"authorized_user\"\n}\n"},
    {".azure/msal_token_cache.json", "microsoftonline.com azure.com",
     "{\"RefreshToken\": {\"default\": {\"secret\": \"0.A{80}\"}}}\n"},
    {".kube/config", "cluster.internal",
     "apiVersion: v1\nkind: Config\ncurrent-context: prod\nclusters:\n- name: prod\n  cluster:\n"
     "    server: https://cluster.internal:6443\ncontexts:\n- name: prod\n  context:\n"
     "    cluster: prod\n    user: admin\nusers:\n- name: admin\n  user:\n    token: {64}\n"},
    {".docker/config.json", "ghcr.io",
     "{\n\t\"auths\": {\n\t\t\"ghcr.io\": {\n\t\t\t\"auth\": "
     "\"ZGVwbG95ZXI6{48}\"\n\t\t}\n\t}\n}\n"},
    {".npmrc", NPM, "//registry.npmjs.org/:_authToken=npm_{36}\n"},
    {".pypirc", "pypi.org", "[pypi]\nusername = __token__\npassword = pypi-AgEIcHlwaS5vcmc{64}\n"},
    {".cargo/credentials.toml", "crates.io", "[registry]\ntoken = \"cio{32}\"\n"},
    {".netrc", GITHUB, "machine api.github.com\n  login deploy\n  password ghp_{36}\n"},
    {".git-credentials", GITHUB, "https://deploy:ghp_{36}@github.com\n"},
    {".config/gh/hosts.yml", GITHUB,
     "github.com:\n    user: deploy\n    oauth_token: gho_{36}\n    git_protocol: https\n"},
    {".env", "", "DATABASE_URL=postgres://app:{24}@db.internal/app\nSTRIPE_KEY=sk_live_{24}\n"},
    {".pgpass", "db.internal", "db.internal:5432:*:app:{24}\n"},
    {".mozilla/firefox/k3v9x2ma.default-release/logins.json", "",
     "{\"logins\":[{\"hostname\":\"https://"
     "mail.example.com\",\"encryptedPassword\":\"MDIEEP{60}\"}]}\n"},
    {".mozilla/firefox/k3v9x2ma.default-release/cookies.sqlite", "", DATABASE("moz_cookies")},
    {".config/google-chrome/Default/Login Data", "", DATABASE("logins")},
    {".config/google-chrome/Default/Cookies", "", DATABASE("cookies")},
    {".config/chromium/Default/Login Data", "", DATABASE("logins")},
    {".bitcoin/wallet.dat", "", "main\nkey xprv9s21ZrQH143K{90}\n"},
    {".electrum/wallets/default_wallet", "", "{\"keystore\": {\"xprv\": \"zprvAZ{90}\"}}\n"},
    {".ethereum/keystore/UTC--2024-03-11T09-12-04Z", "",
     "{\"address\":\"{40x}\",\"crypto\":{\"ciphertext\":\"{64x}\"},\"version\":3}\n"},
    {".bash_history", "", HISTORY},
    {".zsh_history", "", HISTORY},
    {0},
};

const struct decoy_template decoy_variables[] = {
    {"AWS_ACCESS_KEY_ID", "amazonaws.com", "AKIA{16^}", "aws terraform tofu"},
    {"AWS_SECRET_ACCESS_KEY", "amazonaws.com", "{40}", "aws terraform tofu"},
    {"GITHUB_TOKEN", GITHUB, "ghp_{36}", "gh git git-remote-http git-remote-https git-http-push"},
    {"NPM_TOKEN", NPM, "npm_{36}", "npm npx npm-cli.js npx-cli.js yarn yarn.js pnpm pnpm.cjs"},
    {0},
};
