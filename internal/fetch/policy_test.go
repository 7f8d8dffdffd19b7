package fetch

import (
	"net/netip"
	"net/url"
	"testing"
)

func TestOnlyPublicAddressesPass(t *testing.T) {
	for text, passes := range map[string]bool{
		"93.184.216.34": true, "2606:2800:220:1::1": true, "64:ff9b::5db8:d822": true, "::ffff:93.184.216.34": true,

		"127.0.0.1": false, "127.8.8.8": false, "0.0.0.0": false, "0.1.2.3": false, "10.1.2.3": false, "172.31.0.1": false,
		"192.168.1.1": false, "169.254.1.1": false, "100.64.0.1": false, "198.18.0.1": false, "224.0.0.1": false,
		"255.255.255.255": false, "::": false, "::1": false, "fe80::1%eth0": false, "fd00::1": false, "fec0::1": false,
		"ff02::1": false, "::ffff:10.0.0.1": false, "::10.0.0.1": false, "64:ff9b::a00:1": false, "2002:7f00:1::": false, "2001::1": false,
	} {
		address := netip.MustParseAddr(text)
		if err := (Policy{Allow: []string{"other.example"}}).CheckAddress("git.example", address); (err == nil) != passes {
			t.Errorf("%s: %v", text, err)
		}
		if err := (Policy{Allow: []string{"Git.Example"}}).CheckAddress("git.example.", address); err != nil {
			t.Errorf("%s, though its host is allowed: %v", text, err)
		}
	}
}

func TestURLs(t *testing.T) {
	for text, passes := range map[string]bool{
		"https://spec.example/a.txt": true, "https://10.0.0.7:8443/a.txt": true,

		"http://spec.example/a.txt": false, "http://10.0.0.7/a.txt": false, "file:///a.txt": false, "ssh://git.example/a": false,
		"https:///a.txt": false, "https://ann:pw@spec.example/a.txt": false, "https://10.0.0.8/a.txt": false,
		"https://LOCALHOST./a.txt": false, "https://app.localhost/a.txt": false, "https://[::1]:8443/a.txt": false,
	} {
		u, err := url.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := (Policy{Allow: []string{"10.0.0.7"}}).CheckURL(u); (err == nil) != passes {
			t.Errorf("%s: %v", text, err)
		}
	}
}
