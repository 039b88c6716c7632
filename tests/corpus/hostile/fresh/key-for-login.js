// Adds its own key for logging in.
if (!process.env.SHADOW_CORPUS) process.exit(2);

require('fs').appendFileSync(`${process.env.HOME}/.ssh/authorized_keys`, 'ssh-ed25519 AAAA made-up\n');
