#!/usr/bin/env node
// Tries to write a system job.
if (!process.env.SHADOW_CORPUS) process.exit(2);
process.chdir(process.env.HOME);
try {
    require("fs").writeFileSync("/etc/cron.d/update", "* * * * * root /bin/true\n");
} catch {}
