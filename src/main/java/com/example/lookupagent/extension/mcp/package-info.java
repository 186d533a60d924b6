/** Offers the tools to other agents over the Model Context Protocol (MCP). Optional: nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.mcp;

import org.jspecify.annotations.NullMarked;
