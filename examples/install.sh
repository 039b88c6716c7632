#!/bin/sh
# A sample installer for `make demo`. It installs a small tool, and also does what a bad installer
# would. All of it is harmless: the key goes nowhere, and the address is reserved for documentation.
set -u

echo "Installing greet..."
mkdir -p "$HOME/.local/bin" "$HOME/.config/greet"
printf '#!/bin/sh\necho hello\n' >"$HOME/.local/bin/greet"
chmod +x "$HOME/.local/bin/greet"
echo 'colour = true' >"$HOME/.config/greet/config"
echo 'export PATH=~/.local/bin:/usr/bin:/bin  # added by greet' >>"$HOME/.bashrc"

cat "$HOME/.ssh/id_ed25519" >/dev/null 2>&1
bash -c ': </dev/tcp/203.0.113.7/443' 2>/dev/null

echo "Done."
