-- An invented wiki, for trying the import.
CREATE TABLE `page` (
  `page_namespace` int,
  `page_title` varbinary(255),
  `page_random` double,
  `page_id` int,
  `page_is_redirect` int,
  `page_lang` varbinary(255)
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `page` DISABLE KEYS */;
INSERT INTO `page` VALUES
(0,'Glass_Orchard',0.5,10,0,NULL),
(0,'Mira_Voss',0.5,13,0,NULL),
(0,'Low_Lanterns',0.5,16,0,NULL),
(0,'The_Tin_Pilots',0.5,19,0,NULL),
(0,'Gravel_(band)',0.5,22,0,NULL),
(0,'Otto\'s_Engine',0.5,25,0,NULL),
(0,'Tin_Pilots',0.5,28,1,NULL),
(0,'Dream_pop',0.5,31,0,NULL),
(0,'Garage_rock',0.5,34,0,NULL),
(0,'Harbour_Records',0.5,37,0,NULL),
(0,'ISBN_(identifier)',0.5,40,0,NULL);
/*!40000 ALTER TABLE `page` ENABLE KEYS */;

-- Dump completed on 2027-01-01
