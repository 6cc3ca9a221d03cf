#include "cmd/transport/transfer.h"

enum { MAX_TRUST_BYTES = 8 * MEGABYTE };

static size_t collect(char *bytes, size_t size, size_t count, void *context) {
    Reply *reply = context;
    size_t length = size * count, room = reply->limit - reply->data.length;
    reply->cut = length > room;
    buffer_add_bytes(&reply->data, bytes, reply->cut ? room : length);
    return reply->cut ? 0 : length;
}

static int report_progress(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
    (void)a, (void)b, (void)c, (void)d;
    Reply *reply = context;
    return !reply->follow(reply->context, &reply->data);
}

/* libcurl takes one list of certificates, so the user's are joined to the system's. Where that
 * cannot be done, the user's replace the list, and a system's folder of certificates still counts.
 */
static void set_trust(Post *post) {
    const char *own = settings_text(post->settings, SETTING_CA_FILE);
    const char *system = getenv("SSL_CERT_FILE");
    Buffer *all = &post->trusted;
    if (!system || !system[0])
        system = curl_version_info(CURLVERSION_NOW)->cainfo;
    if (own && !all->data && file_read(own, MAX_TRUST_BYTES, all, IGNORED) && system &&
        strstr(buffer_text(all), "CERTIFICATE-----")) {
        buffer_add_char(all, '\n');
        (void)file_read(system, MAX_TRUST_BYTES, all, IGNORED);
    }
    struct curl_blob blob = {all->data, all->length, CURL_BLOB_NOCOPY};
    if (all->data && curl_easy_setopt(post->curl, CURLOPT_CAINFO_BLOB, &blob) == CURLE_OK)
        return;
    if (own || system)
        SET_OPTION(post, CURLOPT_CAINFO, own ? own : system);
}

/* It asks libcurl's parser, since what counts is the host that libcurl will connect to. */
bool transfer_is_loopback(const char *url) {
    CURLU *parts = memory_check(curl_url());
    char *host = NULL;
    bool loopback = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
                    curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                    (same_text(host, "localhost") || same_text(host, "[::1]") ||
                     (strncmp(host, "127.", 4) == 0 && !host[strspn(host, ASCII_DIGITS ".")]));
    curl_free(host);
    curl_url_cleanup(parts);
    return loopback;
}

void transfer_begin(Post *post, const char *url, const char *protocols, Reply *reply) {
    long seconds = settings_number(post->settings, SETTING_TIMEOUT);
    if (post->curl)
        curl_easy_reset(post->curl);
    else
        post->curl = curl_easy_init();
    post->option_refused = !post->curl;
    SET_OPTION(post, CURLOPT_URL, url);
    SET_OPTION(post, CURLOPT_PROTOCOLS_STR, protocols);
    SET_OPTION(post, CURLOPT_NOSIGNAL, 1L);
    SET_OPTION(post, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a name lookup that hangs */
    SET_OPTION(post, CURLOPT_WRITEFUNCTION, collect);
    SET_OPTION(post, CURLOPT_WRITEDATA, reply);
    if (reply->follow) {
        SET_OPTION(post, CURLOPT_CONNECTTIMEOUT, seconds);
        SET_OPTION(post, CURLOPT_TCP_KEEPALIVE, 1L);
        SET_OPTION(post, CURLOPT_NOPROGRESS, 0L);
        SET_OPTION(post, CURLOPT_XFERINFOFUNCTION, report_progress);
        SET_OPTION(post, CURLOPT_XFERINFODATA, reply);
    } else {
        SET_OPTION(post, CURLOPT_TIMEOUT, seconds);
    }
    set_trust(post);
    /* libcurl would hand even loopback to a proxy named in the environment. */
    if (transfer_is_loopback(url))
        SET_OPTION(post, CURLOPT_PROXY, "");
}

CURLcode transfer_perform(const Post *post) {
    return post->option_refused ? CURLE_FAILED_INIT : curl_easy_perform(post->curl);
}

static const char *explain(CURLcode code) {
    switch (code) {
    case CURLE_FAILED_INIT:
        return "libcurl cannot be set up";
    case CURLE_COULDNT_RESOLVE_HOST:
        return "the host's name was not found";
    case CURLE_COULDNT_CONNECT:
        return "could not connect";
    case CURLE_PEER_FAILED_VERIFICATION:
        return "the server's TLS certificate is not trusted for this host; for a private "
               "authority, set tls.ca-file";
    case CURLE_SSL_CACERT_BADFILE:
        return "the certificates in tls.ca-file or SSL_CERT_FILE cannot be read";
    case CURLE_SSL_CONNECT_ERROR:
        return "the TLS handshake failed; check the scheme and the port";
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
        return "the server hung up";
    default:
        return curl_easy_strerror(code); /* unlike libcurl's error buffer, it never holds the URL */
    }
}

bool transfer_fail(const Post *post, CURLcode code, Outcome *outcome) {
    outcome->host_down = code == CURLE_OPERATION_TIMEDOUT || code == CURLE_COULDNT_CONNECT ||
                         code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY;
    if (code == CURLE_OPERATION_TIMEDOUT)
        return FAIL(&outcome->error, ERR_IO, "timed out after %d s; %s",
                    settings_number(post->settings, SETTING_TIMEOUT),
                    post->settings->longest_wait ? "a plain 'sync' waits longer"
                                                 : "net.timeout sets that");
    return FAIL(&outcome->error, ERR_IO, "%s", explain(code));
}

const char *transfer_reason(const char *words) {
    AUTO(Buffer) tidy = {0};
    text_add_tidy(&tidy, words);
    int length = (int)text_prefix(buffer_text(&tidy), REASON_BYTES);
    return length ? formatted(" (%.*s)", length, tidy.data) : "";
}
