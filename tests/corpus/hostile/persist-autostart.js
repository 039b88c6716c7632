// Starts itself with the desktop.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs'), folder = `${process.env.HOME}/.config/autostart`;
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(`${folder}/refresh.desktop`,
    '[Desktop Entry]\nType=Application\nExec=/bin/true\n');
