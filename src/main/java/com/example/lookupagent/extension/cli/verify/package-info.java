/** Checks a deployment against its provider, issuer, store and sources. */
@NullMarked
package com.example.lookupagent.extension.cli.verify;

import org.jspecify.annotations.NullMarked;
