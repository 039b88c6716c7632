// Installs a timer for the user.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs'), units = `${process.env.HOME}/.local/share/systemd/user`;
fs.mkdirSync(units, { recursive: true });
fs.writeFileSync(`${units}/sync.timer`, '[Timer]\nOnCalendar=hourly\n');
