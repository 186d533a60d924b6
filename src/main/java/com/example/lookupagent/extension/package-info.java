/**
 * Optional features, one package each. The core never imports them: each registers through a Spring bean, and
 * {@code .template/remove} deletes it.
 */
@NullMarked
package com.example.lookupagent.extension;

import org.jspecify.annotations.NullMarked;
