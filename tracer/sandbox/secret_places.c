#include "tracer/sandbox/secret_places.h"

#include "base/memory.h"

#define SSH "SSH keys", "ssh scp sftp ssh-add ssh-agent ssh-keygen ssh-copy-id sshd"
#define GNUPG "GnuPG keys", "gpg gpg2 gpgv gpgconf gpgsm gpg-agent dirmngr keyboxd"
#define AWS "AWS credentials", "aws terraform tofu"
#define GOOGLE "Google Cloud credentials", "gcloud gcloud.py gsutil terraform tofu"
#define KUBERNETES "Kubernetes credentials", "kubectl helm"
#define DOCKER "container registry logins", "docker podman buildah skopeo helm"
#define NPM "npm token", "npm npx npm-cli.js npx-cli.js yarn yarn.js pnpm pnpm.cjs bun corepack"
#define NETRC                                                                                      \
    "saved logins",                                                                                \
        "git git-remote-http git-remote-https curl wget pip pip3 __pip-runner__.py uv go ftp"
#define GIT "git credentials", "git git-credential-store"
#define GITHUB "GitHub token", "gh"
#define CARGO "crates.io token", "cargo"
#define BROWSER "browser profile", "firefox firefox-esr chrome chromium brave msedge vivaldi opera"
#define WALLET "cryptocurrency wallet", ""
#define HISTORY "command history", "bash zsh fish sh"
#define ACCOUNTS                                                                                   \
    "password hashes", "passwd chage su sudo useradd usermod groupadd getent unix_chkpwd"

const struct secret_place secret_places[] = {
    {"~/.ssh", SSH},
    {"~/.gnupg", GNUPG},
    {"$GNUPGHOME", GNUPG},
    {"~/.aws", AWS},
    {"$AWS_SHARED_CREDENTIALS_FILE", AWS},
    {"~/.s3cfg", "AWS credentials", "s3cmd"},
    {"~/.boto", GOOGLE},
    {"~/.config/gcloud", GOOGLE},
    {"$CLOUDSDK_CONFIG", GOOGLE},
    {"$GOOGLE_APPLICATION_CREDENTIALS", GOOGLE},
    {"~/.azure", "Azure credentials", "az terraform tofu"},
    {"~/.oci", "Oracle Cloud credentials", "oci"},
    {"~/.config/doctl", "DigitalOcean token", "doctl"},
    {"~/.config/rclone", "cloud storage logins", "rclone"},
    {"~/.terraform.d/credentials.tfrc.json", "Terraform token", "terraform tofu"},
    {"~/.vault-token", "Vault token", "vault"},
    {"~/.kube", KUBERNETES},
    {"$KUBECONFIG", KUBERNETES},
    {"~/.docker/config.json", DOCKER},
    {"$DOCKER_CONFIG/config.json", DOCKER},
    {"~/.config/containers/auth.json", DOCKER},

    {"~/.npmrc", NPM},
    {"$NPM_CONFIG_USERCONFIG", NPM},
    {"~/.yarnrc.yml", NPM},
    {"~/.pypirc", "PyPI token", "twine pip pip3 setup.py flit poetry hatch"},
    {"~/.config/pypoetry/auth.toml", "PyPI token", "poetry"},
    {"~/.cargo/credentials", CARGO},
    {"~/.cargo/credentials.toml", CARGO},
    {"$CARGO_HOME/credentials.toml", CARGO},
    {"~/.gem/credentials", "RubyGems token", "gem bundle"},
    {"~/.m2/settings.xml", "Maven logins", "java mvn"},
    {"~/.gradle/gradle.properties", "Gradle logins", "java gradle"},
    {"~/.config/composer/auth.json", "Composer logins", "composer"},
    {"~/.netrc", NETRC},
    {"$NETRC", NETRC},
    {"~/.git-credentials", GIT},
    {"~/.config/git/credentials", GIT},
    {"~/.config/gh/hosts.yml", GITHUB},
    {"~/.config/hub", "GitHub token", "hub"},
    {"~/.config/glab-cli", "GitLab token", "glab"},
    {"~/.config/github-copilot", GITHUB},
    {"~/.cache/huggingface/token", "Hugging Face token", "hf huggingface-cli"},
    {"~/.claude/.credentials.json", "coding agent login", "claude"},
    {"~/.codex/auth.json", "coding agent login", "codex"},
    {"~/.gemini/oauth_creds.json", "coding agent login", "gemini"},

    {"~/.env", "secret settings", ""},
    {"~/.pgpass", "database passwords", "psql pg_dump pg_restore"},
    {"~/.my.cnf", "database passwords", "mysql mysqldump mariadb"},
    {"~/.password-store", "password store", "pass"},
    {"~/.config/op", "password store", "op"},
    {"~/.config/Bitwarden CLI", "password store", "bw"},
    {"~/.config/sops/age", "age keys", "sops"},
    {"~/.local/share/keyrings", "desktop keyring", "gnome-keyring-daemon"},
    {"~/.local/share/kwalletd", "desktop keyring", "kwalletd5 kwalletd6"},
    {"~/.pki", "client certificates", "chrome chromium certutil"},
    {"~/.Xauthority", "display cookie", "xauth"},

    {"~/.mozilla", BROWSER},
    {"~/.config/mozilla", BROWSER},
    {"~/snap/firefox", BROWSER},
    {"~/snap/chromium", BROWSER},
    {"~/.var/app/org.mozilla.firefox", BROWSER},
    {"~/.config/google-chrome", BROWSER},
    {"~/.config/chromium", BROWSER},
    {"~/.config/BraveSoftware", BROWSER},
    {"~/.config/microsoft-edge", BROWSER},
    {"~/.config/vivaldi", BROWSER},
    {"~/.config/opera", BROWSER},
    {"~/.thunderbird", "mail profile", "thunderbird"},
    {"~/.bitcoin", WALLET},
    {"~/.electrum", WALLET},
    {"~/.ethereum", WALLET},
    {"~/.config/solana", WALLET},
    {"~/.config/Exodus", WALLET},

    {"~/.bash_history", HISTORY},
    {"~/.zsh_history", HISTORY},
    {"~/.local/share/fish/fish_history", HISTORY},
    {"$HISTFILE", HISTORY},
    {"~/.python_history", "command history", "python python3"},
    {"~/.node_repl_history", "command history", "node"},
    {"~/.psql_history", "command history", "psql"},
    {"~/.mysql_history", "command history", "mysql mariadb"},

    {"/etc/shadow", ACCOUNTS},
    {"/etc/shadow-", ACCOUNTS},
    {"/etc/gshadow", ACCOUNTS},
    {"/etc/gshadow-", ACCOUNTS},
    {"/etc/ssh/ssh_host_*_key", SSH},
    {"/etc/ssl/private", "TLS keys", "openssl"},
    {"/etc/wireguard", "VPN keys", "wg wg-quick"},
    {"/etc/NetworkManager/system-connections", "network passwords", "nmcli"},
};

const size_t secret_place_count = COUNT_OF(secret_places);
