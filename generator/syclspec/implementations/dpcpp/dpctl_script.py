"""The script with which `dpctl_devices` asks dpctl. Its lines are labelled: drivers print too."""

import json
import os

if __name__ == "__main__":
    import dpctl

    print("\nimported", flush=True)
    found = dpctl.get_devices()
    keys = [(device.backend, device.name, device.driver_version) for device in found]
    devices = [
        {
            "name": device.name,
            "filter": device.filter_string,
            "driver": device.driver_version,
            "sub_group_sizes": device.sub_group_sizes,
            "namesakes_before": keys[:place].count(keys[place]),
        }
        for place, device in enumerate(found)
    ]
    print("\ndevices", json.dumps(devices), flush=True)
    os._exit(0)  # unloading the drivers takes longer than listing them
