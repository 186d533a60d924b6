/** Request body limits, client disconnect detection and Tomcat's connection limits. Optional: see docs/hardening.md. */
@NullMarked
package com.example.lookupagent.extension.hardening;

import org.jspecify.annotations.NullMarked;
