/**
 * How work outlasts a collection that expires its session.
 * It pins what it needs and renews the session, or starts again in a new one.
 */
@NullMarked
package io.onefold.objects.internal.session;

import org.jspecify.annotations.NullMarked;
