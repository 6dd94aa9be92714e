# One image holds every binary. By default it runs them all in one process; docker-compose.yml runs one in each container.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=docker.io/library/debian:bookworm-slim

# The workspace with its code taken out, so that the compiled dependencies stay cached when only the code changes.
FROM ${BUILD_IMAGE} AS outline
WORKDIR /src
COPY . .
RUN find . -type f ! -name 'Cargo.*' ! -name lib.rs ! -name main.rs ! -path '*/src/bin/*' -delete \
    && find . -type d -empty -delete \
    && echo 'pub fn main() {}' | tee $(find . -name '*.rs')

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY --from=outline /src .
# What the programs have in common goes in one shared library: see shared/common-library. That crate is built as their
# dependency, since Cargo would put a second standard library in it if it were asked for by name.
ARG PROGRAMS="--workspace --exclude warren-integration-tests --exclude warren-service --exclude warren-common-library \
    --features warren-process/common-library"
RUN cargo build --release --locked $PROGRAMS
COPY . .
RUN find services shared -name '*.rs' -exec touch {} + \
    && cargo build --release --locked $PROGRAMS \
    && mkdir -p /out/bin /out/lib \
    && find target/release -maxdepth 1 -type f -executable ! -name '*.so' -exec mv {} /out/bin ';' \
    && cp target/release/deps/libwarren_common_library.so "$(rustc --print target-libdir)"/libstd-*.so /out/lib \
    && strip /out/lib/*

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10001 --user-group --no-create-home warren && install -d -o warren -g warren /data
# For amqps:// and https://.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/
RUN ldconfig
COPY docker/is-ready docker/as-folder-owner /usr/local/bin/
# COPY keeps a file's mode, which follows the umask of whoever made the clone.
RUN chmod 755 /usr/local/bin/is-ready /usr/local/bin/as-folder-owner
USER 10001:10001
ENV WARREN_LISTEN=0.0.0.0:8080 WARREN_DATABASE_URL=sqlite:///data/warren.db
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=4s --start-period=60s CMD ["is-ready", "8080"]
CMD ["warren"]
