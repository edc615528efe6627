#!/usr/bin/env node
// This becomes kubectl_complete-podcause, which kubectl runs with the words that follow "kubectl podcause".
process.argv.splice(2, 0, '__complete');
module.require('./cli.js');
