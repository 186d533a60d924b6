/** Valkey or Redis as the store that replicas share. Optional: nothing depends on it. */
@NullMarked
package com.example.lookupagent.extension.store;

import org.jspecify.annotations.NullMarked;
