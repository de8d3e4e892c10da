module example {
    requires io.onefold.core;
}
