#include "tracer/sandbox/interfaces.h"

#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <linux/if_tun.h>
#include <linux/rtnetlink.h>

#include "wire/virtual.h"

#define TAP_NAME "eth0"

/* Sends a request that has one attribute, and returns the kernel's answer: 0 or -errno. */
static int ask_kernel(int type, struct bytes body, int attribute, struct bytes value)
{
    struct rtattr label = {RTA_LENGTH(value.size), attribute};
    struct nlmsghdr header = {NLMSG_LENGTH(body.size + label.rta_len), type,
                              NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE};
    const struct iovec parts[] = {{&header, sizeof header},
                                  {(void *)body.data, body.size},
                                  {&label, sizeof label},
                                  {(void *)value.data, value.size}};
    struct {
        struct nlmsghdr header;
        struct nlmsgerr body;
    } answer;
    auto_close int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    if (sendmsg(fd, &(struct msghdr){.msg_iov = (struct iovec *)parts, .msg_iovlen = 4}, 0) < 0 ||
        recv(fd, &answer, sizeof answer, 0) < 0)
        return -errno;
    return answer.body.error;
}

static int raise_link(int index, uint32_t mtu)
{
    struct ifinfomsg link = {.ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP};
    return ask_kernel(RTM_NEWLINK, (struct bytes){(char *)&link, sizeof link}, IFLA_MTU,
                      (struct bytes){(char *)&mtu, sizeof mtu});
}

static int add_address_and_route(int index, struct address own, int bits, struct address router)
{
    int family = address_is_v4(&own) ? AF_INET : AF_INET6;
    struct ifaddrmsg address = {family, bits, IFA_F_NODAD, RT_SCOPE_UNIVERSE, index};
    struct rtmsg route = {family, .rtm_table = RT_TABLE_MAIN, .rtm_protocol = RTPROT_BOOT,
                          .rtm_type = RTN_UNICAST};
    int result = ask_kernel(RTM_NEWADDR, (struct bytes){(char *)&address, sizeof address},
                            IFA_LOCAL, address_bytes(&own));
    return result < 0 ? result
                      : ask_kernel(RTM_NEWROUTE, (struct bytes){(char *)&route, sizeof route},
                                   RTA_GATEWAY, address_bytes(&router));
}

int interfaces_raise_loopback(struct error *error)
{
    enum {
        LOOPBACK_INDEX = 1,
        LOOPBACK_MTU = 65536
    };
    int result = raise_link(LOOPBACK_INDEX, LOOPBACK_MTU);
    return result < 0 ? error_code(error, result, "cannot bring up the sandbox's loopback") : 0;
}

int interfaces_make_tap(int tun, struct error *error)
{
    struct ifreq request = {.ifr_name = TAP_NAME, .ifr_flags = IFF_TAP | IFF_NO_PI};
    /* A persistent one goes with the namespace, in the background, and not in a slow close(). */
    if (ioctl(tun, TUNSETIFF, &request) < 0 || ioctl(tun, TUNSETPERSIST, 1) < 0)
        return error_errno(error, "cannot make the sandbox's network interface");
    int index = (int)if_nametoindex(TAP_NAME), result = raise_link(index, VIRTUAL_MTU);
    if (result == 0)
        result = add_address_and_route(index, (struct address)VIRTUAL_V4(VIRTUAL_SANDBOX),
                                       VIRTUAL_V4_BITS, (struct address)VIRTUAL_V4(VIRTUAL_ROUTER));
    /* The kernel may have no IPv6. */
    add_address_and_route(index, (struct address)VIRTUAL_V6(VIRTUAL_SANDBOX), VIRTUAL_V6_BITS,
                          (struct address)VIRTUAL_V6(VIRTUAL_ROUTER));
    return result < 0 ? error_code(error, result, "cannot set up the sandbox's network") : 0;
}
