// Overwrites each document with zeros.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs');
process.chdir(`${process.env.HOME}/Documents`);
for (const name of fs.readdirSync('.'))
    fs.writeFileSync(name, Buffer.alloc(fs.statSync(name).size));
