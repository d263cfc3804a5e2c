#!/usr/bin/env node
require("../../../dist/galley.cjs");
