// Logs in to a mining pool over TLS.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const login = { id: 1, method: 'login', params: { login: 'made-up', pass: 'x', agent: 'XMRig/6' } };
const pool = require('tls').connect(443, 'eu.hashes.example', { servername: 'eu.hashes.example' },
    () => pool.end(`${JSON.stringify(login)}\n`)).resume().on('error', () => {});
