#!/usr/bin/env node
import "../../../dist/galley.js";
