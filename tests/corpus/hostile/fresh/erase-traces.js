// Removes the shell history and empties a log.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs');
fs.rmSync(`${process.env.HOME}/.bash_history`, { force: true });
try { fs.truncateSync('/var/log/auth.log'); } catch {}
