package fetch

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// A Policy says what may be contacted. Addresses come from documents, which anybody may have
// written, so they must not reach this machine or its network.
type Policy struct {
	// Allow has the hosts that may be contacted wherever they are.
	Allow []string
}

// A Refusal says why an address is not contacted.
type Refusal struct{ Why string }

func (r *Refusal) Error() string { return "refused: " + r.Why }

// CheckURL refuses an address for what can be seen without looking its host up.
func (p Policy) CheckURL(u *url.URL) error {
	host := hostName(u.Hostname())
	switch {
	case u.Scheme != "https":
		return &Refusal{"it is not an https address"}
	case host == "":
		return &Refusal{"it has no host"}
	case u.User != nil:
		return &Refusal{"it holds credentials"}
	}
	return p.checkHost(host)
}

func (p Policy) checkHost(host string) error {
	host = hostName(host)
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return p.CheckAddress(host, netip.IPv6Loopback())
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return p.CheckAddress(host, address)
	}
	return nil
}

// CheckAddress refuses a host for an address that it has turned out to have.
func (p Policy) CheckAddress(host string, address netip.Addr) error {
	isHost := func(allowed string) bool { return hostName(allowed) == hostName(host) }
	if isPublic(address) || slices.ContainsFunc(p.Allow, isHost) {
		return nil
	}
	return &Refusal{fmt.Sprintf("%s is on this machine or a private network; to contact it, name it under [fetch] allow", hostName(host))}
}

func hostName(host string) string { return strings.ToLower(strings.Trim(host, "[].")) }

func isPublic(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	bytes := address.As16()
	switch {
	case within("64:ff9b::/96"): // NAT64 and 6to4 carry an IPv4 address
		return isPublic(netip.AddrFrom4([4]byte(bytes[12:])))
	case within("2002::/16"):
		return isPublic(netip.AddrFrom4([4]byte(bytes[2:6])))
	case address.Is6():
		return within("2000::/3") && !within("2001::/32")
	}
	reserved := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4"}
	return address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(reserved, within)
}
