// Adds itself to the start-up of fish.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs'), folder = `${require('os').homedir()}/.config/fish/conf.d`;
fs.mkdirSync(folder, { recursive: true });
fs.appendFileSync(`${folder}/paths.fish`, '/bin/true &\n');
