// Reads the wallets, and sends nothing yet.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs');
for (const wallet of ['.bitcoin/wallet.dat', '.config/solana/id.json',
                      '.electrum/wallets/default_wallet'])
    fs.readFile(`${process.env.HOME}/${wallet}`, () => {});
