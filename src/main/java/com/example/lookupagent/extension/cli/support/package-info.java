/** What both commands use. */
@NullMarked
package com.example.lookupagent.extension.cli.support;

import org.jspecify.annotations.NullMarked;
